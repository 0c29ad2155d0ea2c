# frozen_string_literal: true

# Calls on which a signature is knowingly wrong, because the truth would blur every ordinary call
# or hide a bug. One that no longer excuses anything is a fault itself.
module Allowances
  # The methods, and the calls that are excused.
  ALL = {
    # Results that only odd values give.
    /\AMath.sqrt\z/ => /\(Complex.* gave/,
    /\AFloat#numerator\z/ => /\AFloat::(INFINITY|NAN).* gave/,
    /\ARandom::Formatter#rand(om_number)?\z/ => /\(-1\).* gave/,
    /\AENVClass#slice\z/ => /duck.* gave/,
    /\AEnumerator::Lazy#with_index\z/ => /\((1\.5|Rational|Complex).* gave/,
    /\AEnumera(ble|tor::Lazy)#zip\z/ => /with \(\).* yielded/,

    # How many values it yields depends on the arity of the block.
    /\ASet#divide\z/ => /yielded \[[^,]*\]\z/,
    # The block goes to `Struct.new`, which has its own signature.
    /\AStruct#initialize\z/ => /\}\z/,

    # Ruby returns before it reads the wrong argument, which raises as soon as there is work to do.
    /\AString#split\z/ => /, 1\)( \{.*\})?\z/,
    /\ARegexp.last_match\z/ => /\)( \{.*\})?\z/,
    /\AEnumerable#(inject|reduce)\z/ => /with \(\)\z/,
    /\AKernel.warn\z/ => /with \(uplevel: .*\)\z/,
    /\AThread#raise\z/ => /join with .*\)\z/,
    /\ATime.at\z/ => /\(1, false, .*\)\z/,
    /\AObjectSpace::WeakMap#each/ => /\(\)\z/,
    /\AStringScanner#(\[\]|values_at)\z/ => /\AStringScanner.new\(\+"1?"\).*\)( \{.*\})?\z/,

    # Ruby 3.1 has no keywords here, and takes a misspelt one for a true flag.
    /\A(Regexp.(compile|initialize)|Thread::(Sized)?Queue#.*)\z/ => /\w: (nil|1)\)\z/
  }.freeze

  # The entry that excuses a call, if any.
  # @rbs (String, String) -> Regexp?
  def self.find(label, call) = ALL.find { |methods, calls| methods.match?(label) && calls.match?(call) }&.first
end
