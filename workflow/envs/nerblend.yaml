# For `--sdm conda`. nerblend.post-deploy.sh then installs the checkout at its pinned versions.
channels:
  - conda-forge
dependencies:
  - python =3.11
  - pip
