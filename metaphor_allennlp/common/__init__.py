"""What every part uses: errors, safe text, storage, caches and workers."""
