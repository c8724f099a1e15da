"""Where the site can be reached, for the links that it prints and shows."""

import socket
from argparse import ArgumentTypeError
from ipaddress import ip_address
from urllib.parse import urlsplit

import ifaddr
from django.conf import settings
from django.http import HttpRequest

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000
# Reserved for documentation, so only the default route leads to it.
ELSEWHERE = "192.0.2.1"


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
    host, port = _listener()
    if ip_address(host).is_unspecified:
        host = next(iter(network_addresses()), DEFAULT_HOST)
    return http_url(host, port)


def own_url() -> str:
    """For this computer's browser, whose sign-in is kept by address: loopback is the same on every network."""
    host, port = _listener()
    return http_url(DEFAULT_HOST, port) if host == "0.0.0.0" and not settings.PUBLIC_URL else site_url()


def other_urls(url: str) -> list[str]:
    """Where else the server answers, in case `url` is on a network that the phones are not."""
    host, port = _listener()
    if settings.PUBLIC_URL or not ip_address(host).is_unspecified:
        return []
    return [other for address in network_addresses() if (other := http_url(address, port)) != url]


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


def network_addresses() -> list[str]:
    """This machine's, likeliest first: the default route's, then 192.168, which VPNs and containers seldom take."""
    found = [ip_address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    usable = dict.fromkeys(str(address) for address in found if not (address.is_loopback or address.is_link_local))
    routed = own_address_towards(ELSEWHERE)
    return sorted(usable, key=lambda ip: (ip != routed, not ip.startswith("192.168."), not ip.startswith("10.")))


def own_address_towards(host: str) -> str | None:
    """Connecting a datagram socket sends nothing. It only has the system choose a route."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect((host, 9))
            return str(probe.getsockname()[0])
    except OSError:
        return None


def http_url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _listener() -> tuple[str, int]:
    try:
        listener = urlsplit((settings.DATA_DIR / "address").read_text("ascii"))
        return str(ip_address(listener.hostname or "")), listener.port or DEFAULT_PORT
    except (OSError, ValueError):
        return DEFAULT_HOST, DEFAULT_PORT
