# frozen_string_literal: true

# Reminds a member of one loan.
class ReminderJob < ActiveJob::Base
  queue_as :mail

  def perform(loan)
    LoanMailer.reminder(loan).deliver_now unless loan.returned_at?
  end
end
