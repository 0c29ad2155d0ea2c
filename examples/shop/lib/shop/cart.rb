# frozen_string_literal: true

module Shop
  # What a customer is about to buy.
  class Cart
    Line = Struct.new(:product, :quantity) do
      def total
        product.price * quantity
      end
    end

    FREE_SHIPPING_CENTS = 5000

    attr_reader :lines

    def initialize
      @lines = []
    end

    def add(product, quantity = 1)
      lines << Line.new(product, quantity)
      self
    end

    def total
      lines.sum(Money.zero, &:total)
    end

    def shipping
      total.cents >= FREE_SHIPPING_CENTS ? Money.zero : Money.new(495)
    end

    def gift_wrap_cents
      fee = Money.new(250)
      fee.cent * lines.size
    end
  end
end
