export interface Invoice {
  orderId: string;
  dueCents: number;
}
