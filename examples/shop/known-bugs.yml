# A baseline from an earlier day: one of these bugs has been fixed, and others are new.
version: 1
ignored:
  - file: lib/shop/money.rb
    rule: call.undefined-method
    count: 1
  - file: lib/shop/product.rb
    rule: call.undefined-method
    count: 1
