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
      - heist.md
      - beams.md
      - comparison.md
  - The basics:
      - levels.md
      - components.md
      - models.md
      - input.md
      - timers.md
  - The picture:
      - reflections.md
      - glass.md
      - portals.md
      - look.md
      - particles.md
      - terrain.md
      - shaders.md
  - Play:
      - moving.md
      - paths.md
      - sight.md
      - bodies.md
  - Menus and sound:
      - interface.md
      - forms.md
      - settings.md
      - flow.md
  - While you work:
      - command-line.md
      - window.md
      - live-editing.md
      - inspector.md
      - testing.md
      - plugins.md
  - Rewind and saves:
      - state.md
      - time.md
      - saves.md
  - Handing it out:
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
