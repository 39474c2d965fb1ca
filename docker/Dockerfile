# Build from the top of the checkout: docker build -f docker/Dockerfile -t kubewright .

FROM rust:1.95-bookworm AS build
RUN apt-get update && apt-get install -y --no-install-recommends npm
ENV KUBEWRIGHT_CONSOLE=required
WORKDIR /build
COPY Cargo.toml Cargo.lock ./
COPY api api
COPY migrations migrations
COPY src src
RUN --mount=type=cache,target=/usr/local/cargo/registry --mount=type=cache,target=/build/target \
    cargo build --release --locked && cp target/release/kubewright /kubewright

FROM debian:bookworm-slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /kubewright /usr/local/bin/
# A number, so that Kubernetes can verify runAsNonRoot.
USER 65532:65532
ENV KUBEWRIGHT_LISTEN=0.0.0.0:7480
EXPOSE 7480
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["kubewright", "healthcheck"]
ENTRYPOINT ["kubewright"]
CMD ["serve"]
