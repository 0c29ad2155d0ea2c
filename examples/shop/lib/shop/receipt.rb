# frozen_string_literal: true

module Shop
  # A cart, printed.
  class Receipt
    WIDTH = 32

    def initialize(cart)
      @cart = cart
    end

    def to_s
      rows = @cart.lines.map { |line| row("#{line.quantity} x #{line.product.name}", line.total) }
      [*rows, "-" * WIDTH, row("Shipping", @cart.shipping), row("Total", @cart.total + @cart.shipping)].join("\n")
    end

    def heading(number)
      "Receipt #{number}".center(WIDTH, " ", "*")
    end

    def footer
      lines = ["Thank you!", "Returns within 30 days."]
      lines.joins("\n")
    end

    private

    def row(label, amount)
      label.ljust(WIDTH - 10) + amount.to_s.rjust(10)
    end
  end
end
