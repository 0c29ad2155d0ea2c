# frozen_string_literal: true

# Chases overdue loans, and in the end gives their books up.
class OverdueJob < ActiveJob::Base
  def perform(step)
    case step
    when "remind" then remind
    when "report" then report
    when "write_off" then write_off
    end
  end

  private

  def remind
    Loan.due_by(Date.yesterday).find_each { |loan| ReminderJob.perform_later(loan) }
  end

  def report
    logger.info("#{Loan.due_by.count} loans are overdue")
  end

  def write_off
    Loan.due_by(Date.current.months_ago(6)).find_each do |loan|
      loan.books.lost!
    end
  end
end
