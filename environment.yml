# For macOS, and anywhere else that PyPI has no pynini wheel. In a clone: conda env create --file environment.yml
name: fstpattern
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - pynini>=2.1.7
  - python-crfsuite>=0.9.12  # PyPI has none for Intel Macs.
  - pip
  - pip:
      - --prefer-binary
      - .[demo]
