# frozen_string_literal: true

# Someone with a library card.
class Member < ApplicationRecord
  has_many :loans, dependent: :destroy
  has_many :books, through: :loans

  validates :name, :email, :card_number, presence: true

  before_destroy :settle_fines

  def self.with_card(number)
    find_by(card: number)
  end

  def first_name
    name.squish.split.first
  end
end
