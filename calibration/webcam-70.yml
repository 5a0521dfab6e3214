%YAML:1.0
---
# Nominal, not measured: a 16:9 webcam sold as 70 degrees (diagonal), with no distortion.
image_width: 1920
image_height: 1080
camera_matrix: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 1573.0, 0., 959.5, 0., 1573.0, 539.5, 0., 0., 1. ]
distortion_model: plumb_bob
distortion_coefficients: !!opencv-matrix
   rows: 1
   cols: 5
   dt: d
   data: [ 0., 0., 0., 0., 0. ]
