# frozen_string_literal: true

module Shop
  # The products, by slug.
  class Catalog
    def initialize
      @products = {}
    end

    def add(name, cents)
      product = Product.new(name, cents)
      @products[product.slug] = product
    end

    def add_sample(name)
      product = Product.new("#{name} sample")
      @products[product.slug] = product
    end

    def fetch(slug)
      @products.fetch(slug)
    end
  end
end
