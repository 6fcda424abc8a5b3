# The keys and values that 1.1 adds. Never edit this folder: it is what users have.
version: 1
policy: measured
verify: background
model_files: map
max_download_mb: 700
