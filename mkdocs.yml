site_name: tain
site_description: A Python game engine whose mirrors are right

theme:
  name: readthedocs
  highlightjs: false # pygments colours the code as the site is built
  navigation_depth: 2

extra_css: [style.css]

exclude_docs: |
  *.py
  __pycache__/

validation:
  omitted_files: warn
  anchors: warn

nav:
  - Start:
      - index.md
      - tutorial.md
      - gallery.md
      - beams.md
      - heist.md
  - Making a game:
      - levels.md
      - components.md
      - reflections.md
      - glass.md
      - portals.md
      - look.md
      - particles.md
      - models.md
      - terrain.md
      - moving.md
      - paths.md
      - sight.md
      - bodies.md
      - input.md
      - timers.md
      - interface.md
      - forms.md
      - settings.md
      - flow.md
      - shaders.md
      - plugins.md
  - Running it:
      - command-line.md
      - window.md
      - state.md
      - live-editing.md
      - inspector.md
      - time.md
      - saves.md
      - testing.md
      - shipping.md
  - Looking up:
      - reference.md
      - limits.md
      - performance.md
      - architecture.md

markdown_extensions:
  - pymdownx.highlight:
      noclasses: true
  - pymdownx.superfences

plugins:
  - search
  # It finds `tain` on sys.path, in the tree of links that the Makefile's strict editable install makes.
  - mkdocstrings:
      handlers:
        python:
          options:
            extensions: [docs/reference_fields.py]
            filters: ["!^_"]
            heading_level: 3
            inherited_members: true
            line_length: 90
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
