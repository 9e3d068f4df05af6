using IOSurfaceRef = struct IOSurface*;
