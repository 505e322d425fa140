# docker build -t karum:0.1.0 .
# docker build -t karum:0.1.0-cuda --target cuda .

FROM node:26-bookworm-slim AS base

# The image holds the npm package, with the locked versions of what it depends on.
FROM base AS package
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm pack --pack-destination /tmp
WORKDIR /opt/karum
RUN tar -xzf /tmp/karum-*.tgz --strip-components=1 \
    && cp /source/package-lock.json . \
    && npm ci --omit=dev --ignore-scripts \
    && rm -rf node_modules/onnxruntime-node/bin/*/darwin node_modules/onnxruntime-node/bin/*/win32

FROM package AS package-with-cuda
RUN node bin/karum.js doctor --install-cuda

# The runtime image has the CUDA libraries that ONNX Runtime's provider links: cudart, cuBLAS and cuRAND.
FROM nvidia/cuda:13.0.1-runtime-ubuntu24.04 AS cuda
# Node links libatomic, which Ubuntu's base image lacks.
RUN apt-get update && apt-get install -y --no-install-recommends libatomic1 && rm -rf /var/lib/apt/lists
COPY --from=base /usr/local/bin/node /usr/local/bin/node
COPY --from=package-with-cuda /opt/karum /opt/karum
# The provider's download may be built for another CUDA than this image's. That must fail here, and not on a GPU node.
RUN ldd /opt/karum/node_modules/onnxruntime-node/bin/*/linux/x64/libonnxruntime_providers_cuda.so >/tmp/links \
    && ! grep -v -e 'libcuda\.so' -e libonnxruntime /tmp/links | grep 'not found' \
    && ln -s /opt/karum/bin/karum.js /usr/local/bin/karum \
    && install -d -o 1000 -g 1000 /cache /data
ENV KARUM_CACHE=/cache/karum HF_HOME=/cache/huggingface KARUM_STORE=/data
USER 1000:1000
EXPOSE 8080
ENTRYPOINT ["karum"]
CMD ["serve", "--host", "0.0.0.0"]

# It ends as the cuda stage does: a stage inherits settings only from its base, and --target cannot choose a base.
FROM base AS cpu
COPY --from=package /opt/karum /opt/karum
RUN ln -s /opt/karum/bin/karum.js /usr/local/bin/karum \
    && install -d -o 1000 -g 1000 /cache /data
ENV KARUM_CACHE=/cache/karum HF_HOME=/cache/huggingface KARUM_STORE=/data
USER 1000:1000
EXPOSE 8080
ENTRYPOINT ["karum"]
CMD ["serve", "--host", "0.0.0.0"]
