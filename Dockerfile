# Residuo for computers that cannot confine notebooks themselves. See docs/systems.md.
FROM debian:trixie-slim

RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates libseccomp2 python3-venv \
    && rm -rf /var/lib/apt/lists/*

COPY . /opt/source
RUN python3 -m venv /opt/residuo \
    && /opt/residuo/bin/pip install --no-cache-dir -c /opt/source/requirements.txt /opt/source \
    && rm -rf /opt/source

# The owner of the course has no account here, so no home or name either.
ENV PATH=/opt/residuo/bin:$PATH HOME=/tmp USER=teacher LANG=C.UTF-8 container=oci
WORKDIR /course

# It runs as the owner of the mounted folder, so that what it writes there is theirs.
ENTRYPOINT ["sh", "-c", "exec setpriv --reuid $(stat -c %u /course) --regid $(stat -c %g /course) --clear-groups residuo \"$@\"", "residuo"]
CMD ["--help"]
