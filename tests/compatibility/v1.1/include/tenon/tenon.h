/* Tenon's C API, which is in the files below. tenon.hpp wraps it for C++.
 *
 * - A call that can fail returns a status. If `error` isn't NULL, it then receives an object that says why, which the
 *   caller releases; on success it is set to NULL. A call that fails makes nothing.
 * - Handles are reference-counted, start with one reference, and may be released in any order from any thread.
 *   Retaining or releasing NULL does nothing, and a getter given NULL returns zero.
 * - Every handle but a tenon_config may be used from several threads at once.
 * - Text and paths are UTF-8. A pointer that a getter returns lives as long as its handle.
 * - Zero an options struct and set its `struct_size`. Zeros are the defaults, and so is NULL for the whole struct.
 * - Arguments are borrowed for the call only, unless a comment says otherwise. */
#ifndef TENON_H
#define TENON_H

#include "tenon/c/base.h"
#include "tenon/c/config.h"
#include "tenon/c/devices.h"
#include "tenon/c/host.h"
#include "tenon/c/memory.h"
#include "tenon/c/model.h"
#include "tenon/c/nodes.h"
#include "tenon/c/platform.h"
#include "tenon/c/profile.h"
#include "tenon/c/scope.h"
#include "tenon/c/session.h"
#include "tenon/c/state.h"
#include "tenon/c/task.h"
#include "tenon/c/tensor.h"

#endif
