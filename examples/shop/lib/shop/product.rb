# frozen_string_literal: true

module Shop
  # Something for sale.
  class Product
    attr_reader :name, :price

    def initialize(name, cents)
      @name = name
      @price = Money.new(cents)
    end

    def slug
      name.downcase.tr(" ", "-")
    end

    def label
      text = "#{name} (#{price})"
      text.lenght > 30 ? "#{text[0, 27]}..." : text
    end
  end
end
