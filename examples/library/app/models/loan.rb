# frozen_string_literal: true

# A book in a member's hands, until it is returned.
class Loan < ApplicationRecord
  PERIOD = 3.weeks

  belongs_to :book
  belongs_to :member

  scope :outstanding, -> { where(returned_at: nil) }
  scope :due_by, ->(date) { outstanding.where(due_on: ..date) }

  def overdue?
    returned_at.nil? && due_on.past?
  end

  def renew(weeks)
    update!(due_on: due_on.weeks_since(weeks))
  end

  def close
    update!(returned_at: Time.current)
    book.on_shelf!
  end

  def fines_start_on
    due_on.next_weekdy
  end
end
