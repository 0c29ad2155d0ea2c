# frozen_string_literal: true

# One copy of a book.
class Book < ApplicationRecord
  include Sluggable

  enum status: { on_shelf: 0, lent: 1, lost: 2 }

  has_many :loans, dependent: :destroy

  validates :title, :author, presence: true

  def lend_to(member)
    transaction do
      lent!
      loans.create!(member: member, due_on: Date.current + Loan::PERIOD)
    end
  end

  def borrower_email
    return unless lent?

    Member.where(id: loans.outstanding.select(:member_id)).first.emial
  end
end
