# For macOS, and anywhere else that PyPI has no pynini wheel. In a clone: conda env create --file environment.yml
name: fstpattern
channels:
  - conda-forge
  - nodefaults
dependencies:
  # The compiled packages. pip adds the others, and checks every version against setup.cfg.
  - python>=3.11
  - matplotlib-base
  - numba
  - pygraphviz>=2.0
  - pynini>=2.1.7
  - pyscipopt
  - python-crfsuite
  - rapidfuzz
  - scipy
  - pip
  - pip:
      - .[demo]
