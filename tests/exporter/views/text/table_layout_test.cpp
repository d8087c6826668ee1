#include "exporter/views/text/table_layout.h"

#include <gmock/gmock.h>

namespace jvmpulse {
namespace {

TEST(TableLayout, DropsMinorColumnsThenCutsNamesButNeverNumbers) {
  const Table table{.columns = {{"Pool", Column::kName}, {"Role", Column::kWords, true}, {"Cores"}},
                    .rows = {{{"http-nio-8080-exec"}, {"app"}, {"1.50"}}, {{"注文\x1b"}, {"gc"}, {"12.0"}}}};
  EXPECT_THAT(lay_out(table),
              testing::ElementsAre("Pool                Role  Cores", "http-nio-8080-exec  app    1.50",
                                   "注文?               gc     12.0"));
  EXPECT_EQ(lay_out(table, 30)[1], "http-nio-8080-exec   1.50");
  EXPECT_EQ(lay_out(table, 20)[1], "http-nio-808~   1.50");
}

}  // namespace
}  // namespace jvmpulse
