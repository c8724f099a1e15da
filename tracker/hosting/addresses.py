"""Where the site can be reached, for the links that it prints and shows."""

from argparse import ArgumentTypeError
from ipaddress import ip_address
from urllib.parse import urlsplit

import ifaddr
from django.conf import settings
from django.http import HttpRequest

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000


def port_number(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise ArgumentTypeError("a port is a number from 0 to 65535")
    return int(text)


def remember_listener(host: str, port: int) -> None:
    """Notes where `serve` listens, since `invite` and `reset-link` run in other processes."""
    (settings.DATA_DIR / "address").write_text(http_url(host, port), "ascii")


def site_url() -> str:
    """The best address for a link made outside a request, with no slash at its end."""
    if settings.PUBLIC_URL:
        return str(settings.PUBLIC_URL)
    try:
        listener = urlsplit((settings.DATA_DIR / "address").read_text("ascii"))
        host, port = ip_address(listener.hostname or ""), listener.port or DEFAULT_PORT
    except (OSError, ValueError):
        return http_url(DEFAULT_HOST, DEFAULT_PORT)
    return http_url(network_address() if host.is_unspecified else str(host), port)


def phone_url(request: HttpRequest) -> str | None:
    """An address that another device can open, or None while the server listens only on loopback."""
    candidates = [settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}", site_url()]
    return next((url for url in candidates if not is_loopback(url)), None)


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def network_address() -> str:
    """This machine's likeliest address on a home network, where VPNs and containers seldom take 192.168."""
    found = [ip_address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    usable = [str(address) for address in found if not (address.is_loopback or address.is_link_local)]
    return max(usable, key=lambda ip: (ip.startswith("192.168."), ip.startswith("10.")), default=DEFAULT_HOST)


def http_url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
