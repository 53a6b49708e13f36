# For `--sdm conda`. nerblend.post-deploy.sh then adds nerblend and its pinned dependencies.
channels:
  - conda-forge
dependencies:
  - python =3.11
  - pip
