# frozen_string_literal: true

# Someone with a library card.
class Member < ApplicationRecord
  has_many :loans, dependent: :destroy
  has_many :books, through: :loans

  validates :name, :email, :card_number, presence: true

  def first_name
    name.squish.split.first
  end
end
