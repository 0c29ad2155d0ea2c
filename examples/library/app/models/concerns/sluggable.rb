# frozen_string_literal: true

# Gives a record with a title a name for use in URLs.
module Sluggable
  extend ActiveSupport::Concern

  included do
    before_validation :assign_slug, on: :create
    validates :slug, uniqueness: true
  end

  class_methods do
    def from_param(param)
      find_by!(slug: param)
    end
  end

  def to_param
    slug
  end

  def slug_outdated?
    slug != titel.parameterize
  end

  private

  def assign_slug
    self.slug = title.to_s.parameterize
  end
end
