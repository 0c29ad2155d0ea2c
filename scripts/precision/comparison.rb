# frozen_string_literal: true

module Precision
  # Sets the classes that Ruby saw beside the types that Rigor gives.
  class Comparison
    MIN_EXPRESSIONS = 10_000
    MIN_AGREEMENT = 0.995

    # An expression as `rigor coverage --expressions` lists it, and the ancestry of each class that it had.
    Pair = Struct.new(:listed, :seen) do
      def strays = seen.reject { _1.intersect?(listed["classes"]) }.map(&:first).uniq
      def agrees? = strays.empty?
    end

    # `observed` maps a path, byte range and node name to ancestries.
    def initialize(observed, listing)
      @observed = observed
      @pairs = listing.filter_map do |listed|
        seen = observed[listed.values_at("path", "start_byte", "end_byte", "node")]
        Pair.new(listed, seen) if seen && listed["classes"]
      end
    end

    def passes? = @pairs.size >= MIN_EXPRESSIONS && agreement(@pairs) >= MIN_AGREEMENT

    def disagreements = @pairs.reject(&:agrees?)

    def summary
      from_callers, for_anyone = @pairs.partition { _1.listed["from_callers"] }
      groups = { "typed precisely" => @pairs, "  for any caller" => for_anyone, "  from callers" => from_callers }
      rows = groups.map do |label, pairs|
        format("%<label>-17s %<size>6d, of which %<wrong>4d disagree: %<share>.2f%% agree",
               label:, size: pairs.size, wrong: pairs.count { !_1.agrees? }, share: 100 * agreement(pairs))
      end
      ["#{@observed.size} expressions ran, in #{@observed.keys.map(&:first).uniq.size} files", *rows]
    end

    private

    def agreement(pairs) = pairs.count(&:agrees?).fdiv(pairs.size)
  end
end
