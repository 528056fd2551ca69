addonsDir: operators
