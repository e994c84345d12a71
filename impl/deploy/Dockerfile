# A search replica. From the top of the repository: docker build -f impl/deploy/Dockerfile -t weir .
FROM debian:12-slim AS build
WORKDIR /src
COPY . .
RUN ci/build
# The packages that own the libraries which the program loads.
RUN ldd build/bin/weir | awk '/=> \// { print "*/" $1 }' | xargs dpkg-query --search | cut -d: -f1 | sort -u > /packages

FROM debian:12-slim
COPY --from=build /packages /packages
RUN apt-get update \
 && xargs apt-get install --yes --no-install-recommends ca-certificates tzdata < /packages \
 && rm -rf /var/lib/apt/lists/* /packages
COPY --from=build /src/build/bin/weir /usr/local/bin/weir
USER 10001:10001
EXPOSE 5076
ENTRYPOINT ["weir"]
CMD ["serve", "--search-only"]
