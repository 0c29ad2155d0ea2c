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

  # The same for the signatures of Rails.
  RAILS = {
    # Inference tells a list from one record.
    /\AActiveRecord::Relation#(find|new|build|create!?)\z/ => /with \(\[.* gave \[/,
    # The check cannot tell the model of a chain.
    /\AActiveRecord::QueryMethods::WhereChain#/ => /gave #<ActiveRecord::Relation \[#<Post/,
    /\AActiveRecord::(Batches::BatchEnumerator#|Relation#in_batches)/ => /(yielded .*#<Post|gave .*BatchEnumerator)/,
    # Rails 6.1 wraps these in a delegator that warns when they are changed.
    /\AActiveModel::Errors#(\[\]|messages|details)\z/ => /gave [\[{]/,

    # Results that only odd values give.
    /\AActiveRecord::Relation#create_or_find_by!?\z/ => /with \(\[.* gave \[/,
    /\AActiveRecord::Relation#select\z/ => /with \(nil\) \{/,
    /#in_time_zone\z/ => /with \((nil|false)\) gave/,
    /\ADate#(days|weeks)_(ago|since)\z/ => /hours\) gave/,
    /NumberHelper#/ => /with \((?!\d|-1|Rational|\+)/,
    /\ATime.find_zone!?\z/ => /with \(false\)/,
    /#formatted_offset\z/ => /with \([^,]+, /,
    /\ATime#since\z/ => /\(Time.current\) gave/,
    /\ATime.days_in_month\z/ => /gave \[?nil/,

    # It needs the block as soon as there is work to do.
    /\AHash#deep_transform_/ => /\A\{\} with \(\)\z/
  }.freeze

  RAILS_TABLE = File.expand_path("../../engines/ruby-signatures/table/rails.txt", __dir__)

  # Of these methods, those that some version of Rails has, so that the installed one need not.
  # @rbs (Array[String]) -> Array[String]
  def self.of_other_rails(labels)
    names = File.read(RAILS_TABLE).scan(/^\t[#.](\S+)/).flatten.to_set
    labels.select { |label| names.include?(label[/[#.](.+)/, 1]) }
  end

  # The entry that excuses a call, if any.
  # @rbs (Hash[Regexp, Regexp], String, String) -> Regexp?
  def self.find(list, label, call) = list.find { |methods, calls| methods.match?(label) && calls.match?(call) }&.first
end
