"""The Qt panel and windows."""
