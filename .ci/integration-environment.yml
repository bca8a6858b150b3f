# Other people's readers of our files, and the tools for the Python and JavaScript sources.
# Installed in .deps/integration. The product needs none of it.
name: flipstone-integration
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12.*
  - onnxruntime=1.24.*=*cpu
  - pytorch=2.10.*=cpu_generic*
  - safetensors=0.8.*
  - tensorboard=2.20.*
  - pytest=9.1.*
  - ruff=0.16.*
  - mypy=1.20.*
  - nodejs=22.*
