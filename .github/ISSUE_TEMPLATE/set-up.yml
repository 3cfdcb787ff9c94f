name: My set-up does not work
description: A camera gives no picture, the table is not found, or tags do not read.
body:
  - type: textarea
    id: what
    attributes:
      label: What did you do, and what did brikscope say?
    validations:
      required: true
  - type: input
    id: camera
    attributes:
      label: Which camera, or which phone and app?
  - type: textarea
    id: bundle
    attributes:
      label: Your saved set-up
      description: >-
        In brikscope's set-up, press **Get help**, then **Show the file**, and drag that zip here. If the window does
        not open, run `brikscope doctor` in a terminal and paste what it prints. Anyone can read this issue, so look at
        what brikscope shows of the file first. Its pictures show only the table, unless you chose to save the room.
    validations:
      required: true
