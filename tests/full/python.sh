# Raw text: spaCy, the examples of docs/text.md, and Ray on two workers against a single build.
# Sourced by `tools/dev test --full`. ASERDEX_SPACY_PYTHON names a Python that has the packages already.
# shellcheck shell=bash disable=SC2154

develop_python
python=${ASERDEX_SPACY_PYTHON:-}
if [[ -z $python ]] && client=$(conda_client); then
  # spaCy's models are on conda-forge, and not on PyPI.
  python=$cache/spacy/bin/python
  if [[ ! -e $cache/spacy/ready ]]; then
    rm -rf "$cache/spacy"
    "$client" create -y -q -p "$cache/spacy" --override-channels -c conda-forge \
      python=3.12 pip spacy spacy-model-en_core_web_sm >&2
    "$python" -m pip install -q pytest pandas ray >&2
    touch "$cache/spacy/ready"
  fi
elif [[ -z $python ]]; then
  python_env spacy spacy pytest pandas ray
  python=python3
  "$python" -c 'import en_core_web_sm' 2>/dev/null || "$python" -m spacy download en_core_web_sm
fi
PYTHONPATH=$PYTHONPATH:$root/tools/python/tests "$python" -m pytest -q tests/full/python_text.py
