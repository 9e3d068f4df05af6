// What the shared library exports. A class's State is its own affair, and is marked as such.
#ifndef RINGMILL_EXPORT_H
#define RINGMILL_EXPORT_H

#define RINGMILL_API __attribute__((visibility("default")))
#define RINGMILL_INTERNAL __attribute__((visibility("hidden")))

#endif
