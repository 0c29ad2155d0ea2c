# frozen_string_literal: true

require_relative "shop/money"
require_relative "shop/product"
require_relative "shop/catalog"
require_relative "shop/cart"
require_relative "shop/receipt"

# A small shop: a catalog of products, a cart and its receipt.
module Shop
  def self.demo
    catalog = Catalog.new
    catalog.add("Green tea", 450)
    catalog.add("Teapot", 2800)

    cart = Cart.new
    cart.add(catalog.fetch("green-tea"), 2)
    cart.add(catalog.fetch("teapot"))
    Receipt.new(cart).to_s
  end
end
