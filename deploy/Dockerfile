# One image for every service. From the repository's root:
#   docker build -f deploy/Dockerfile -t scrubjay .
ARG PYTHON_IMAGE=python:3.11-slim-trixie

FROM ${PYTHON_IMAGE} AS build
# For sentence-transformers and rerankers: EXTRAS=cluster,documents,models and LOCK=requirements-models.lock.
ARG EXTRAS=cluster,documents
ARG LOCK=requirements.lock
WORKDIR /src
COPY pyproject.toml README.md LICENSE requirements.lock requirements-models.lock ./
COPY services services
RUN python -m venv /opt/scrubjay
RUN --mount=type=cache,target=/root/.cache /opt/scrubjay/bin/pip install --constraint "$LOCK" ".[$EXTRAS]"
RUN --mount=type=cache,target=/root/.cache /opt/scrubjay/bin/scrubjay model fetch --to /opt/scrubjay/model

FROM ${PYTHON_IMAGE}
RUN useradd --uid 10001 --user-group --home-dir /tmp --no-create-home scrubjay \
    && install -d -o scrubjay -g scrubjay /data
COPY --from=build /opt/scrubjay /opt/scrubjay
# Only SCRUBJAY_HOME and /tmp are written to.
ENV PATH=/opt/scrubjay/bin:$PATH \
    HOME=/tmp \
    SCRUBJAY_HOME=/data \
    SCRUBJAY_MODEL=/opt/scrubjay/model \
    SCRUBJAY_HOST=0.0.0.0 \
    SCRUBJAY_PORT=8000
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
EXPOSE 8000
ENTRYPOINT ["scrubjay"]
# All five services in one process. `serve --service NAME` runs one.
CMD ["serve"]
