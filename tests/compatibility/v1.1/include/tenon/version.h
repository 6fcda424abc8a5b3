/* The version of these headers. tenon_version() gives that of the library. */
#ifndef TENON_VERSION_H
#define TENON_VERSION_H

#define TENON_VERSION "1.1.0"
#define TENON_VERSION_MAJOR 1
#define TENON_VERSION_MINOR 1
#define TENON_VERSION_PATCH 0

#endif
