#include "http/form.hpp"

#include <gtest/gtest.h>

namespace weir::http {

TEST(Form, ReadsMultipartFieldsAndBinaryFiles) {
  Request request{.query = {{"category", "first"}},
                  .headers = {{"Content-Type", "multipart/form-data; boundary=\"b 1\""}}};
  request.body =
      "--b 1\r\nContent-Disposition: form-data; name=\"category\"\r\n\r\nsecond\r\n"
      "--b 1\r\ncontent-disposition: form-data; name=torrents; filename=\"é; a.torrent\"\r\n\r\n\xff\r\n--b\r\n--b 1--";
  const Form form = read_form(request).value();
  EXPECT_EQ(form.get("category"), "first");
  EXPECT_EQ(form.files, (Fields{{"é; a.torrent", "\xff\r\n--b"}}));

  request.body.resize(request.body.size() - 8);
  EXPECT_EQ(read_form(request).error().message, "the multipart body is cut short");
}

}  // namespace weir::http
