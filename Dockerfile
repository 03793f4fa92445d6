FROM python:3.11-slim-bookworm AS build
WORKDIR /src
RUN python -m venv /opt/byline
COPY pyproject.toml requirements-dev.txt README.md LICENSE ./
COPY bot bot
COPY workers workers
# Only this file pins the narrator's packages. As a constraint, it brings in no development tool.
RUN /opt/byline/bin/pip install --no-cache-dir --constraint requirements-dev.txt ".[narrator]"

FROM python:3.11-slim-bookworm
# tini reaps the helpers that a stopped git leaves behind.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home byline \
    && install --directory --owner byline --group byline --mode 700 /data
COPY --from=build /opt/byline /opt/byline
ENV PATH=/opt/byline/bin:$PATH BYLINE_DATA_DIR=/data
USER 10001
WORKDIR /home/byline
VOLUME /data
EXPOSE 3000
ENTRYPOINT ["tini", "--"]
CMD ["byline", "serve", "--host", "0.0.0.0"]
