# These are the tools of the `lint` extra, so that a commit and CI use the same versions.
repos:
  - repo: local
    hooks:
      - { id: ruff-check, name: ruff check, entry: ruff check --fix, language: system, types_or: [python, pyi] }
      - { id: ruff-format, name: ruff format, entry: ruff format, language: system, types_or: [python, pyi] }
      - { id: clang-format, name: clang-format, entry: clang-format -i, language: system, types: [c++] }
      - { id: mypy, name: mypy, entry: mypy, language: system, types_or: [python, pyi], pass_filenames: false }
