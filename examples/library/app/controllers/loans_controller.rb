# frozen_string_literal: true

class LoansController < ActionController::Base
  before_action :set_loan, only: %i[renew remind]

  def index
    loans = Loan.outstanding.includes(:book).order(:due_on)
    render json: loans.map { |loan| helpers.loan_summary(loan) }
  end

  def create
    member = Member.find_by(card_number: params.require(:card))
    return head :not_found unless member

    loan = Book.from_param(params.require(:book)).lend_to(member)
    render json: { id: loan.id, due_on: loan.due_on }, status: :created
  end

  def borrower
    member = Member.find_by(card_number: params.require(:card))
    render json: { name: member.first_name }
  end

  def renew
    @loan.renew
    head :no_content
  end

  def remind
    ReminderJob.perform_later(@loan, @loan.member)
    head :accepted
  end

  private

  def set_loan
    @loan = Loan.find(params[:id])
  end
end
