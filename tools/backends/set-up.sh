#!/usr/bin/env bash
# Installs what lets the GPU back ends be tested with no GPU: Mesa's software Vulkan driver, and tfjs built against
# a CPU TensorFlow. Needs Linux, micromamba and a C++ compiler. Source the env.sh that it writes.
set -euo pipefail
home="$(cd "$(dirname "$0")/../.." && pwd)/out/backends"
[ -f "$home/env.sh" ] && exit 0
rm -rf "$home"
mkdir -p "$home/tfjs" "$home/lib"

micromamba create --yes --quiet --prefix "$home/vulkan" --channel conda-forge mesa-lavapipe libvulkan-loader
micromamba create --yes --quiet --prefix "$home/tensorflow" --channel conda-forge 'libtensorflow=2.15.0=cpu*'
ln -s "$home/vulkan/lib/libvulkan.so.1" "$home/lib/"

cd "$home/tfjs"
echo '{}' > package.json
npm install --ignore-scripts --loglevel=error @tensorflow/tfjs-node-gpu@4.22.0
cd node_modules/@tensorflow/tfjs-node-gpu
ln -s "$home/tensorflow" deps
# Node's own headers, so that none are downloaded.
npm_config_nodedir="$(node -p 'path.dirname(path.dirname(process.execPath))')" \
  npm run build-addon-from-source > "$home/build.log" 2>&1 || { cat "$home/build.log"; exit 1; }

cat > "$home/env.sh" <<END
export NODE_PATH="$home/tfjs/node_modules"
export VK_DRIVER_FILES="$(echo "$home"/vulkan/share/vulkan/icd.d/lvp_icd*.json)"
export LD_LIBRARY_PATH="$home/lib\${LD_LIBRARY_PATH:+:\$LD_LIBRARY_PATH}"
END
