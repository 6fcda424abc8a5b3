// Tenon's C++ API: header-only, over tenon.h, which states each call's contract. Copies of an object share its state.
#pragma once

#include "tenon/cpp/base.hpp"
#include "tenon/cpp/config.hpp"
#include "tenon/cpp/host.hpp"
#include "tenon/cpp/model.hpp"
#include "tenon/cpp/platform.hpp"
#include "tenon/cpp/scope.hpp"
#include "tenon/cpp/session.hpp"
#include "tenon/cpp/task.hpp"
#include "tenon/cpp/tensor.hpp"
