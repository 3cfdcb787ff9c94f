<?xml version="1.0"?>
<opencv_storage>
<cameraResolution>1280 720</cameraResolution>
<cameraMatrix type_id="opencv-matrix"><rows>3</rows><cols>3</cols><dt>d</dt><data>900 0 640 0 900 360 0 0 1</data></cameraMatrix>
<dist_coeffs type_id="opencv-matrix"><rows>1</rows><cols>8</cols><dt>d</dt><data>0.1 0.2 0 0 0.1 0.1 0 0</data></dist_coeffs>
</opencv_storage>
