# From the top of the repository: docker build --file docker/Dockerfile --tag wellworn .
FROM python:3.13-slim AS build
WORKDIR /source
COPY requirements/run.txt requirements/
RUN python -m venv /opt/wellworn && /opt/wellworn/bin/pip install --no-cache-dir --requirement requirements/run.txt
COPY . .
RUN /opt/wellworn/bin/pip install --no-cache-dir --no-deps .

FROM python:3.13-slim
RUN useradd --uid 10001 --no-log-init wellworn && install --directory --owner wellworn --mode 700 /data
COPY --from=build /opt/wellworn /opt/wellworn
ENV PATH="/opt/wellworn/bin:$PATH" WELLWORN_DATA_DIR=/data
USER 10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=15s --start-period=60s CMD ["wellworn", "health", "--port", "8000"]
CMD ["wellworn", "serve", "--host", "0.0.0.0", "--port", "8000"]
