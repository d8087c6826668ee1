#pragma once

#include "exporter/views/status/json_values.h"
#include "exporter/views/top/stacks_screen.h"
#include "exporter/views/top/top_view.h"

// The screens of `top` on their way from a server. The readers make each text printable, and throw what
// nlohmann::json does for a wrong shape.
namespace jvmpulse {

StatusJson top_view_json(const TopView& view);
TopView read_top_view(const StatusJson& json);

StatusJson pool_stacks_json(const PoolStacks& stacks);
PoolStacks read_pool_stacks(const StatusJson& json);

}  // namespace jvmpulse
