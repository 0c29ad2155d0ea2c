# frozen_string_literal: true

module Shop
  # An amount in cents.
  class Money
    attr_reader :cents

    def self.zero
      new(0)
    end

    def initialize(cents)
      @cents = cents
    end

    def +(other)
      Money.new(cents + other.cents)
    end

    def *(other)
      Money.new((cents * other).round)
    end

    def to_s
      format("$%.2f", cents / 100.0)
    end
  end
end
