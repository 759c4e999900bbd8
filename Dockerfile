# One image for the operator, the agent and the monitor. Any base with Python 3.11 or later will do.
ARG BASE_IMAGE=python:3.11-slim

FROM ${BASE_IMAGE} AS wheel
COPY requirements/build.txt /tmp/
RUN python3 -m venv /build && /build/bin/pip install --quiet --no-cache-dir -r /tmp/build.txt
COPY pyproject.toml README.md LICENSE /source/
COPY operator /source/operator
RUN cd /source && /build/bin/hatchling build --target wheel

FROM ${BASE_IMAGE}
ENV PATH=/opt/lastgood/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin PYTHONUNBUFFERED=1
# Each thread would keep a heap of its own, which costs memory and gains nothing under the GIL.
ENV MALLOC_ARENA_MAX=1
# Steering and the start-up gate are nftables rules.
RUN if command -v nft; then :; \
    elif command -v apk; then apk add --no-cache nftables; \
    elif command -v dnf; then dnf install -y nftables && dnf clean all; \
    else apt-get update && apt-get install -y --no-install-recommends nftables && rm -rf /var/lib/apt/lists/*; fi
COPY requirements/runtime.txt /tmp/
# The root file system is read-only at run time, so whatever is not compiled here is compiled at every start.
# pip compiles what it installs, but slim images come without the standard library's bytecode.
RUN python3 -m venv /opt/lastgood \
    && pip install --quiet --no-cache-dir -r /tmp/runtime.txt \
    && python -m compileall -q -x '/(tests?|site-packages)/' "$(python -c 'import os; print(os.path.dirname(os.__file__))')"
COPY --from=wheel /source/dist /tmp/dist
RUN pip install --quiet --no-cache-dir --no-index --no-deps /tmp/dist/*.whl
CMD ["python", "-m", "lastgood.controllers.operator"]
